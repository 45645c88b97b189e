#!/usr/bin/env bash
# Writes clients/examples/traction-design.csv: SIMULATED passes in the traction paper's design, which is
# four wheel loads by five tire pressures by four depths, three times over, with its 14 inputs.
#
# The tractive force is the draft plus the rolling resistance, read to 0.01 kN, so those two inputs
# give it away. Slip and fuel follow from the pull, and so leak it too. Draft has 8% of scatter that
# no input explains.
set -euo pipefail

LC_ALL=C awk '
  # Park and Miller, since each awk has a rand() of its own.
  function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
  function scatter(share,  radius) {
    radius = sqrt(-2 * log(uniform()))
    return exp(share * radius * cos(6.283185307 * uniform()))
  }
  BEGIN {
    state = 20240
    print "wheel_load_kn,tire_pressure_kpa,depth_cm,water_content_pct,bulk_density_g_per_cm3," \
          "cone_index_kpa,shear_strength_kpa,plasticity_index_pct,contact_area_m2,rut_depth_mm," \
          "rolling_resistance_kn,draft_kn,slip_pct,fuel_l_per_h,tractive_force_kn"
    for (load = 11; load <= 17; load += 2) for (pressure = 110; pressure <= 270; pressure += 40)
    for (depth = 10; depth <= 40; depth += 10) for (repeat = 0; repeat < 3; repeat++) {
      water = (30 - 0.2 * depth) * scatter(0.08)
      density = (1.65 - 0.012 * water) * scatter(0.02)
      cone = 1500 * (density / 1.35) ^ 3 * (25 / water) * scatter(0.08)
      shear = 0.04 * cone * scatter(0.06)
      plasticity = (10 + 0.15 * depth) * scatter(0.05)
      area = load / (0.6 * pressure + 30) * scatter(0.03)
      rut = 400 * load / area / cone * scatter(0.08)
      rolling = 2 * load * (0.04 + rut / 1000) * scatter(0.05)
      draft = 0.42 * depth * (shear / 60) ^ 0.4 * scatter(0.08)
      slip = (3 + 38 * (draft / (2 * load)) ^ 1.5) * scatter(0.05)
      fuel = (4 + 0.6 * (draft + rolling) / (1 - slip / 100)) * scatter(0.03)
      printf "%d,%d,%d,%.1f,%.3f,%.0f,%.1f,%.1f,%.4f,%.1f,%.2f,%.2f,%.1f,%.2f,%.2f\n", load, pressure,
             depth, water, density, cone, shear, plasticity, area, rut, rolling, draft, slip, fuel,
             draft + rolling
    }
  }'
