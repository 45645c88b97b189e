# What the pods of both Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-deployment
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # The links would be variables named FURROW_*, which is where the flags are read from.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: furrow
          envFrom:
            - configMapRef: {name: furrow}
          env:
            - name: FURROW_STORE
              valueFrom:
                secretKeyRef: {name: furrow-store, key: url}
          ports:
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole Secrets: a subPath would not follow a change, and so would never be reloaded.
          volumeMounts:
            - {name: tls, mountPath: /etc/furrow/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/furrow/tokens, readOnly: true}
            - {name: store, mountPath: /etc/furrow/store, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: furrow-tls, defaultMode: 0440}
        - name: tokens
          secret: {secretName: furrow-tokens, defaultMode: 0440}
        # For the database's certificate authority, if the URL names one.
        - name: store
          secret: {secretName: furrow-store, defaultMode: 0440}
