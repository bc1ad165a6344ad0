# A file that is asked for by name must hold a manifest.
replicas: 3
