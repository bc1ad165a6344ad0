version: 1
clusters:
  eu: {files: [apps, charts, platform, rendered/eu]}
  us: {files: [apps, charts, platform, rendered/us]}
ignore:
- code: Unchecked
  file: charts
  reason: CI renders the charts into the rendered folder
