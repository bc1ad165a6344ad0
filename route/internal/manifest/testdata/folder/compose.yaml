x-base: &base {restart: no}
services:
  web:
    <<: *base
    ports: [22:22, "${PORT:-80}:80"]
