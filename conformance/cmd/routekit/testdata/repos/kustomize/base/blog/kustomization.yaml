namespace: blog
namePrefix: blog-
resources: [blog.yaml]
