on: [push]
jobs:
  test:
    if: ${{ github.ref == 'refs/heads/main' }}
    steps:
    - run: |
        kubectl apply -f - <<END
        ---
        kind: HTTPRoute
        END
