# The Role and its binding go in the namespace of the pods that are watched.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podrpc-pod-watch
  namespace: voip
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podrpc-pod-watch
  namespace: voip
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: podrpc-pod-watch
subjects:
  - kind: ServiceAccount # The caller's.
    name: ai-manager
    namespace: voip
