resources:
- gateway
- shop
- blog
