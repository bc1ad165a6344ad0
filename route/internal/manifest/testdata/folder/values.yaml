kind: Service
hostnames: [shop.example.com]
image: !tag web
