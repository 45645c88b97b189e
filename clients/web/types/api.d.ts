// The parts of proto/furrow/v1 that the console reads, as JSON. A reply leaves out a field that has
// its default (0, "", false or []), and gives a uint64 as a string.
declare namespace Api {
  type Numbers = Record<string, number | undefined>;

  interface Estimate {
    value: number;
    low: number;
    high: number;
    basis: string;
  }

  interface Problem {
    code?: string;
    field?: string;
    message?: string;
    row?: number;
    day?: number;
    text?: string;
    amounts?: Amount[];
  }

  interface Amount {
    quantity?: string;
    value?: number;
  }

  interface Unit {
    name: string;
    symbol: string;
    scale: number;
    offset?: number;
  }

  interface Quantity {
    name: string;
    label: string;
    unit?: string;
    us_name: string;
    us_unit?: string;
    units?: Unit[];
  }

  interface ColumnReading {
    file?: number;
    header?: string;
    quantity?: string;
    unit?: string;
    unit_source?: string;
    first_values?: string[];
    left_because?: string;
    possible_units?: string[];
  }

  /** ConvertFiles' reply, without its request. */
  interface Conversion {
    notes?: string[];
    columns?: ColumnReading[];
    quantities?: string[];
    rows?: string;
    warnings?: Problem[];
    errors?: Problem[];
  }

  /** A PlanResult, without the estimates that the page only lists. */
  interface Plan {
    feasible?: boolean;
    binding_limit?: string;
    max_width_m?: number;
    max_tool_count?: number;
    max_row_count?: number;
    speed_km_per_h?: number;
    engine_speed_pct?: number;
    tractor_mass_kg?: number;
    ballast_change_kg?: number;
    front_tire_pressure_kpa?: number;
    rear_tire_pressure_kpa?: number;
    near_best_speed_min_km_per_h?: number;
    near_best_speed_max_km_per_h?: number;
    saving_pct?: Estimate;
    saving_uncertain?: boolean;
    compaction_risk?: string;
  }

  /** An OutlookResult. */
  interface Outlook {
    days?: { date: string; ready_probability?: number; workable_probability?: number }[];
    ready_status?: string;
    ready_date_p10?: string;
    ready_date_p50?: string;
    ready_date_p90?: string;
    ready_now?: boolean;
    emergence_date?: string;
    workable_date?: string;
  }

  interface ModelColumn {
    name: string;
    valid?: { min: number; max: number };
    trained?: { min: number; max: number };
    categories?: string[];
    own?: { min: number; max: number };
    own_categories?: string[];
  }

  interface Score {
    target: string;
    condition?: string;
    rows?: string;
    metrics?: Numbers;
  }

  interface Comparison {
    rival: string;
    target: string;
    condition?: string;
    rows?: string;
    metric: string;
    error?: number;
    rival_error?: number;
  }

  interface Model {
    name: string;
    version: number;
    aliases?: string[];
    source: string;
    load_error?: string;
    task?: string;
    description?: string;
    job?: string;
    create_time?: string;
    feature_set?: string;
    learner?: string;
    inputs?: ModelColumn[];
    targets?: ModelColumn[];
    evaluation?: {
      method?: string;
      rows?: string;
      scores?: Score[];
      comparisons?: Comparison[];
      notes?: string[];
      warnings?: string[];
    };
    limits?: string[];
    credits?: string[];
    license?: string;
    compared_version?: number;
  }

  interface Change {
    create_time: string;
    actor?: string;
    action: string;
    version?: number;
    previous_version?: number;
    alias?: string;
    note?: string;
  }

  interface Dataset {
    name: string;
    task: string;
    rows?: string;
    columns?: string[];
    update_time?: string;
  }

  interface DatasetRow {
    number: string;
    cells: string[];
  }

  /** ListRows' reply. */
  interface RowPage {
    columns?: string[];
    key_columns?: string[];
    rows?: DatasetRow[];
    next_page_token?: string;
  }

  interface Upload {
    id: string;
    source?: string;
    rows_added?: string;
    rows_replaced?: string;
    undone?: boolean;
    create_time?: string;
  }

  /** UploadDataset's reply. */
  interface DatasetUpload {
    dataset: Dataset;
    rows_added?: string;
    rows_repeated?: string;
    rows_replaced?: string;
    rows_removed_before?: string;
    notes?: string[];
  }

  /** RemoveRows' reply. */
  interface Removal {
    dataset: Dataset;
    rows_removed?: string;
    rows_restored?: string;
    rows_not_found?: string;
    notes?: string[];
  }

  interface Job {
    id: string;
    model: string;
    task: string;
    dataset: string;
    dataset_rows?: string;
    state: string;
    progress?: {
      stage?: string;
      fraction?: number;
      loss?: number;
      fits_done?: number;
      fits_planned?: number;
    };
    message?: string;
    version?: number;
    promoted?: boolean;
    create_time: string;
    start_time?: string;
    end_time?: string;
  }

  /** Its other fields are numbers, under the names of quantities. */
  type JobSummary = {
    job_id?: string;
    machine_id?: string;
    operation?: string;
    start_time?: string;
    end_time?: string;
    work_state?: string;
    fuel_signal?: string;
    sensor_fault?: string;
    alert?: string;
    corrections?: Numbers;
    autonomous?: Numbers;
    manual?: Numbers;
    expected_fuel_l?: Estimate;
    expected_energy_kwh?: Estimate;
    model?: { name: string; version: number };
    warnings?: Problem[];
  } & Numbers;

  interface TrackLine {
    properties: { job_index: number; state: string };
    geometry: { coordinates: [longitude: number, latitude: number][] };
  }

  /** The reply of UploadLog. */
  interface LogReport {
    notes: string[];
    jobs: JobSummary[];
    geojson?: { features: TrackLine[] };
  }

  interface Caller {
    name?: string;
    owner?: string;
    scopes?: string[];
  }

  interface Fleet {
    name: string;
    model?: string;
    keep_days: number;
    machines?: string;
    fields?: string;
    size_bytes?: string;
    pending_samples?: string;
    settled?: boolean;
    error?: string;
  }

  /** Its other fields are numbers, under the names of quantities. */
  type Machine = {
    machine_id: string;
    operation?: string;
    drive?: string;
    front_tire?: string;
    rear_tire?: string;
    from_time?: string;
    last_sample_time?: string;
  } & Numbers;

  interface Field {
    field_id: string;
    name?: string;
    area_ha?: number;
    boundary?: string;
  }

  interface FieldJob {
    job_id: string;
    revision?: number;
    state: string;
    kind: string;
    field_id?: string;
    covered_area_ha?: number;
    summary: JobSummary;
    superseded_by?: string[];
    geojson?: string;
  }

  interface FleetEvent {
    type: string;
    create_time: string;
    machine_id: string;
    job_id: string;
    field_id?: string;
    start_time?: string;
    message?: string;
  }

  /** FleetReportRow. Its other fields are the sums. */
  type ReportRow = {
    machine_id?: string;
    field_id?: string;
    operation?: string;
    kind?: string;
    month?: string;
    jobs?: string;
  } & Numbers;

  /** The reply of IngestSamples, PutMachines or PutFields. */
  interface FleetUpload {
    notes?: string[];
    samples_stored?: number;
    samples_refused?: number;
    refusals?: Problem[];
    machines_changed?: number;
    machines_unchanged?: number;
    fields?: Field[];
    fields_removed?: number;
  }

  interface Metrics {
    rows?: string;
    values?: Numbers;
    undefined?: Record<string, string>;
  }

  interface CandidateScores {
    target: string;
    training?: Metrics;
    held_out?: Metrics;
    noise?: { level: number; rows?: string; rmse?: number }[];
    uncertainty?: { runs?: number; ppu95_pct?: number; mean_width?: number; d_factor?: number };
  }

  interface Candidate {
    name: string;
    learner?: string;
    error?: string;
    rank_score?: number;
    fit_seconds?: number;
    size_bytes?: string;
    targets?: CandidateScores[];
  }

  interface SignificanceTest {
    statistic?: number;
    p_value?: number;
  }

  interface TargetReport {
    target: string;
    points?: { measured: number; predicted: number; low?: number; high?: number }[];
    normality_of_residuals?: SignificanceTest;
    normality_of_measured?: SignificanceTest;
    normality_of_predicted?: SignificanceTest;
    anova?: SignificanceTest;
    rankings?: { method: string; inputs?: { name: string; score: number }[] }[];
    sensitivities?: { input: string; mean_change: number; mean_absolute_change: number }[];
  }

  interface Report {
    method?: string;
    rows?: string;
    candidates?: Candidate[];
    targets?: TargetReport[];
    learning_curve?: { fraction: number; loss: number }[];
    notes?: string[];
  }
}
