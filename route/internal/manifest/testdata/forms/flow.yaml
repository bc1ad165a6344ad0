{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {annotations: {
      note: café / 🛒}, name: shop}, spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [
          {name: web, port: 8080}], filters: [{cors: {allowCredentials: true}, type: CORS}],
        matches: [{headers: [{name: since, value: '2024-01-31'}], path: {value: /cart}}]},
      {backendRefs: [{name: web, port: 8080, weight: 1000}]}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 8080}]}}
