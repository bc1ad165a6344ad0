not: [yaml
