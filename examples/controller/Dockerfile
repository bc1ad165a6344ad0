# Build the program first: CGO_ENABLED=0 GOOS=linux go build -o controller .
FROM gcr.io/distroless/static-debian12
COPY controller /controller
ENTRYPOINT ["/controller"]
