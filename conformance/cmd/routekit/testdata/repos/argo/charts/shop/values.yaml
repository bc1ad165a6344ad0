route: {hostnames: [shop.example.com]}
