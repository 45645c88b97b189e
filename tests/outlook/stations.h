#pragma once

#include <string>
#include <vector>

#include "engine/data/date.h"
#include "engine/data/table.h"

namespace furrow {

// A weather station, with a line for every date of 2010 to 2023.
struct Station {
  // The outlook's constants were fitted on the others.
  bool held_out() const { return fold > 2; }

  size_t size() const { return weather.size(); }
  Date DateOf(size_t day) const { return first + std::chrono::days(day); }
  // Negative before the record.
  int DayOf(int year, unsigned month, unsigned day) const;

  double latitude = 0;
  int fold = 0;
  Date first;
  Table weather;  // as a caller sends it: latitude, surface, date, extremes and precipitation
  Table probes;   // the soil's temperatures
  std::vector<double> air_c;  // the middle of the extremes
  std::vector<double> moisture_5cm;
};

// The US Climate Reference Network, from its native files: the file readers leave out the moisture.
std::vector<Station> ReadStations();

// Met Éireann's stations, laid out alike. All are held out, and have only a probe at 10 cm.
std::vector<Station> ReadIrishStations();

// The middle one, or the mean of the two.
double MedianOf(std::vector<double> values);

// Prints a measured figure for docs/reference/outlook.md, and passes it on.
double Printed(const std::string& name, double value);

}  // namespace furrow
