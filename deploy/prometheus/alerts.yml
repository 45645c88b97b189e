# Alerts for one installation of Furrow, scraped as the job `furrow`. docs/reference/monitoring.md explains
# them, and `promtool test rules alerts_test.yml` tests them.
#
# An alert on a share or a quantile also needs a least count, so that thin traffic stays quiet.
groups:
  - name: furrow-models
    rules:
      - alert: FurrowInputsOutsideTraining
        expr: |
          sum by (model, version) (increase(furrow_rows_outside_training_total[6h]))
            / sum by (model, version) (increase(furrow_rows_total[6h])) > 0.25
          and sum by (model, version) (increase(furrow_rows_total[6h])) >= 100
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the rows for {{ $labels.model }}@{{
            $labels.version }} lie outside its training range.
          description: The replies' warnings name the inputs. Check their units, or train again.

      # Sound 90% intervals cover under 75% of 50 independent values about once in a thousand.
      - alert: FurrowIntervalCoverageLow
        expr: |
          sum by (model, version, target) (increase(furrow_truths_covered_total[1d]))
            / sum by (model, version, target) (increase(furrow_truths_total[1d])) < 0.75
          and sum by (model, version, target) (increase(furrow_truths_total[1d])) >= 50
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: >-
            The 90% intervals of {{ $labels.model }}@{{ $labels.version }} hold {{
            $value | humanizePercentage }} of the measured {{ $labels.target }}.
          description: Roll back if it began with a promotion. Otherwise train on recent rows.

      # About twice the built-in model's error on unseen tractors.
      - alert: FurrowFuelErrorHigh
        expr: |
          histogram_quantile(0.5,
            sum by (model, version, le) (increase(furrow_fuel_error_ratio_bucket[1d]))) > 0.3
          and sum by (model, version) (increase(furrow_fuel_error_ratio_count[1d])) >= 20
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.model }}@{{ $labels.version }} misses the median logged job's fuel by {{
            $value | humanizePercentage }}.
          description: Check the streams' rated_power_kw, then train on the fleet's dataset.

      # About twice the built-in model's error at unseen stations.
      - alert: FurrowSoilTemperatureErrorHigh
        expr: |
          histogram_quantile(0.5, sum by (model, version, target, le) (
            increase(furrow_soil_temperature_error_celsius_bucket[1d]))) > 3
          and sum by (model, version, target) (
            increase(furrow_soil_temperature_error_celsius_count[1d])) >= 20
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.model }}@{{ $labels.version }} misses the median {{ $labels.target }} by {{
            $value | printf "%.1f" }} °C.
          description: Check the probes' depths and units, then train on the sites' readings.

      - alert: FurrowModelRefused
        expr: furrow_model_versions{state="refused"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has refused to load a model version."
          description: "`furrow models list` gives the reason. Roll back, or replace the file."

  - name: furrow-calls
    rules:
      # Log streams and watches resume after a replica's stop or their own deadline.
      - alert: FurrowCallsFailing
        expr: |
          sum by (method) (
            increase(furrow_errors_total{
              code=~"INTERNAL|UNKNOWN|DATA_LOSS|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m])
            unless furrow_errors_total{
              code=~"UNAVAILABLE|DEADLINE_EXCEEDED", method=~"StreamLog|WatchJob|WatchEvents"}
          ) / sum by (method) (increase(furrow_calls_total[5m])) > 0.05
          and sum by (method) (increase(furrow_calls_total[5m])) >= 30
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.method }} fail."
          description: The log has the cause of INTERNAL. UNAVAILABLE points to the store.

      - alert: FurrowOverloaded
        expr: |
          sum(increase(furrow_errors_total{code="RESOURCE_EXHAUSTED"}[5m]))
            / sum(increase(furrow_calls_total[5m])) > 0.05
          and sum(increase(furrow_calls_total[5m])) >= 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of all calls are refused at a limit."
          description: Add replicas if the cores are busy. If not, a caller has met its quota.

      - alert: FurrowPredictionsSlow
        expr: |
          histogram_quantile(0.99, sum by (method, le) (
            rate(furrow_call_duration_seconds_bucket{method=~"Predict.*|ModelInfer"}[5m]))) > 1
          and sum by (method) (increase(furrow_call_duration_seconds_count[5m])) >= 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One call to {{ $labels.method }} in a hundred takes over a second.
          description: Large calls are waiting for a core. Add replicas or cores.

      - alert: FurrowNearLimit
        expr: |
          (
            label_replace(furrow_calls_in_flight, "of", "calls", "", "")
            or label_replace(furrow_streams, "of", "streams", "", "")
            or label_replace(furrow_log_streams, "of", "log_streams", "", "")
          ) / furrow_limit > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} is at {{ $value | humanizePercentage }} of its limit of {{
            $labels.of }}.
          description: Add replicas, or raise the --max- flag of that name.

      - alert: FurrowCallsDenied
        expr: |
          sum by (code) (
            increase(furrow_errors_total{code=~"UNAUTHENTICATED|PERMISSION_DENIED"}[5m])) >= 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Calls keep being denied as {{ $labels.code }}.
          description: A client has a revoked token or lacks a scope, or someone is guessing.

  - name: furrow-jobs
    rules:
      # Every replica reports the whole store's queue.
      - alert: FurrowJobsWaiting
        expr: max(furrow_oldest_queued_job_age_seconds) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A training job has been queued for {{ $value | humanizeDuration }}.
          description: Check that some replica has --workers above 0, or add workers.

      - alert: FurrowJobsFailing
        expr: |
          sum(increase(furrow_job_attempts_total{outcome=~"failed|retried"}[1h]))
            / sum(increase(furrow_job_attempts_total[1h])) > 0.5
          and sum(increase(furrow_job_attempts_total[1h])) >= 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the attempts at training jobs fail."
          description: "`furrow jobs show` gives each one's reason."

      - alert: FurrowSensorFaults
        expr: |
          sum(increase(furrow_log_sensor_faults_total[1d]))
            / sum(increase(furrow_log_jobs_total[1d])) > 0.25
          and sum(increase(furrow_log_jobs_total[1d])) >= 20
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the logged jobs have a sensor fault."
          description: They neither train a model nor check one. Their summaries name the fault.

  - name: furrow-fleets
    rules:
      # Every replica reports the whole store's backlog. A job is listed within a minute of its end
      # only while the lag is shorter. The wait lets a season's archive be worked off unnoticed.
      - alert: FurrowFleetLagging
        expr: max(furrow_fleet_lag_seconds) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A fleet's samples have waited {{ $value | humanizeDuration }} for a worker.
          description: >-
            They are stored, but their jobs and events are late. `furrow fleet show` gives a fleet's
            backlog and error. Check that some replica has --workers above 0, or add workers.

      - alert: FurrowFleetSamplesDamaged
        expr: sum(increase(furrow_fleet_samples_total{outcome="damaged"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Samples that a fleet had stored could not be read back, and were dropped.
          description: The log names the fleet. Check the database's disk, and send them again.

  - name: furrow-store
    rules:
      - alert: FurrowStoreDown
        expr: furrow_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store."
          description: Only loaded models answer. Check the database, its password and the network.

      - alert: FurrowStoreFailing
        expr: |
          sum by (operation) (increase(furrow_store_errors_total[5m]))
            / sum by (operation) (increase(furrow_store_duration_seconds_count[5m])) > 0.05
          and sum by (operation) (increase(furrow_store_errors_total[5m])) >= 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the store's {{ $labels.operation }}s fail."
          description: Check the database's disk and its limit on connections.

      - alert: FurrowStoreSlow
        expr: |
          histogram_quantile(0.9,
            sum by (operation, le) (rate(furrow_store_duration_seconds_bucket[5m]))) > 0.5
          and sum by (operation) (increase(furrow_store_duration_seconds_count[5m])) >= 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One {{ $labels.operation }} of the store in ten takes over half a second.
          description: Check the database's load. Writes take turns, so one slow one delays all.

  - name: furrow-replicas
    rules:
      # On Kubernetes the workers are ready too, but take no calls.
      - alert: FurrowDown
        expr: absent(furrow_ready{app_kubernetes_io_component!="worker"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Furrow is ready, or none is scraped.
          description: A replica that cannot start says why in the last line of its log.

      - alert: FurrowReplicaDown
        expr: up{job="furrow"} == 0 or furrow_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or is not ready."
          description: Read its log, and check that Prometheus may reach its metrics port.

      - alert: FurrowReplicaRestarting
        expr: changes(process_start_time_seconds{job="furrow"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in half an hour."
          description: If it was killed for memory, raise its limit or lower --model-cache-mib.

      - alert: FurrowFileDescriptorsLow
        expr: process_open_fds{job="furrow"} / process_max_fds{job="furrow"} > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors.
          description: Each connection takes one. Raise the limit, or add replicas.

      - alert: FurrowReloadFailing
        expr: furrow_reload_ok == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load its new {{ $labels.what }}."
          description: >-
            The last good files serve, so a revoked token may still work, and a restart would
            fail. The log says what is wrong.

      - alert: FurrowCertificateExpiring
        expr: furrow_tls_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate of {{ $labels.instance }} has under a week left.
          description: Replace its files. They are loaded with no restart.
