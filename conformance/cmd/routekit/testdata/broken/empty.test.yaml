manifests: [../lone.yaml]
