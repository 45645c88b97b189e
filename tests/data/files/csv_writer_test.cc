#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <random>

#include "engine/data/files/text/csv_line.h"

namespace furrow {
namespace {

std::string LineOf(const Cells& cell, CsvWriter::Digits digits = CsvWriter::Digits::kEight) {
  CsvWriter csv(digits);
  csv.Add(Column{"x", cell}, 0);
  csv.EndLine();
  return std::string(csv.text());
}

// The number, its neighbors and their negatives.
void ExpectAsPrintfNear(double number) {
  for (const double size : {std::nextafter(number, 0), number, std::nextafter(number, 1e300)}) {
    for (const double value : {size, -size}) {
      std::array<char, 32> printed{};
      ASSERT_GT(std::snprintf(printed.data(), printed.size(), "%.8g\n", value), 0);
      ASSERT_EQ(LineOf(std::vector{value}), printed.data()) << std::hexfloat << value;
    }
  }
}

TEST(CsvWriterTest, EightDigitsAreThoseOfPrintfAtEverySize) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-7, 11);
  for (int i = 0; i < 20'000 && !HasFailure(); ++i)
    ExpectAsPrintfNear(std::pow(10, exponent(random)));
  for (const double extreme : {0.0, 5e-324, 1.234567891e-300, 1.7e308}) ExpectAsPrintfNear(extreme);
}

TEST(CsvWriterTest, EightDigitsAreThoseOfPrintfOnHalvesAndWhereADigitIsGained) {
  std::mt19937_64 random(2);
  for (int exponent = -13; exponent <= 2 && !HasFailure(); ++exponent) {
    const auto scaled = [&](const std::string& digits) {
      return std::stod(digits + "e" + std::to_string(exponent));
    };
    for (const char* edge : {"10000000", "99999999", "99999999.5", "99999999.9", "12000000"})
      ExpectAsPrintfNear(scaled(edge));
    for (int i = 0; i < 500; ++i)
      ExpectAsPrintfNear(scaled(std::to_string(10'000'000 + random() % 90'000'000) + ".5"));
  }
  for (int exponent = -20; exponent < 30; ++exponent) ExpectAsPrintfNear(std::ldexp(1, exponent));
}

TEST(CsvWriterTest, WritesEachKindOfCell) {
  EXPECT_EQ(LineOf(std::vector{0.1 + 0.2}, CsvWriter::Digits::kExact), "0.30000000000000004\n");
  EXPECT_EQ(LineOf(std::vector{kAbsent}), "\n");
  EXPECT_EQ(LineOf(std::vector{-HUGE_VAL}), "'-inf\n");
  EXPECT_EQ(LineOf(std::vector{Estimate{2, -1.5, 3}}), "2,-1.5,3\n");
  EXPECT_EQ(LineOf(std::vector{Estimate()}), ",,\n");
  EXPECT_EQ(LineOf(std::vector<Flags>{{{"acid", true}, {"saline", false}}}),
            "acid(measured) saline(estimated)\n");
}

TEST(CsvWriterTest, TextStaysTextInASpreadsheet) {
  const std::vector<std::string> cells = {
      "plain", "", "=1+1", "'@a", "-5", "a;b", "\"q\"", "\tx", std::string("a\0b", 3)};

  EXPECT_EQ(CsvLine(cells), "plain,,'=1+1,''@a,-5,\"a;b\",\"\"\"q\"\"\",\"'\tx\",a\uFFFDb\n");
}

}  // namespace
}  // namespace furrow
