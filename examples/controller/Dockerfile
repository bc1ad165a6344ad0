# Build the program first: CGO_ENABLED=0 GOOS=linux go build -o controller .
# Alpine has the authorities that `wellKnownCACertificates: System` trusts.
FROM alpine:3.22
COPY controller /controller
ENTRYPOINT ["/controller"]
