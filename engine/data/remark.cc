#include "engine/data/remark.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/data/text.h"

namespace furrow {
namespace {

// As printf's %.*g, in a fraction of its time: a large call may have a warning on every row.
std::string WithDigits(double value, int digits) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr};
}

std::string StatedAmount(const Amount& amount, UnitSystem units, const Unit* implied) {
  // A converted number is no more exact than the one that was typed.
  constexpr int kConvertedDigits = 5;
  const Restated restated(amount.quantity, units);
  const double value = restated(amount.value);
  std::string number =
      WithDigits(value == amount.value ? value : Significant(value, kConvertedDigits), 10);
  const Unit* unit = restated.unit();
  if (unit == nullptr || unit == implied) return number;
  return Format("%s%s%s", number, unit->name == "pct" ? "" : " ", unit->Symbol());
}

}  // namespace

double Significant(double value, int digits) {
  const std::string text = WithDigits(value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Remark::Remark(std::string_view plain) {
  text.reserve(plain.size());
  for (const char letter : plain) {
    text.push_back(letter);
    if (letter == '{' || letter == '}') text.push_back(letter);
  }
}

Remark Remark::Named(std::string_view name) {
  Remark remark(name);
  if (remark.text == name && !name.empty()) remark.text = Format("{%s}", name);
  return remark;
}

std::string Remark::Stated(UnitSystem units, std::string_view field) const {
  const Unit* implied = amounts.empty() ? nullptr : Restated(field, units).unit();
  std::string stated;
  auto amount = amounts.begin();
  for (std::string_view rest = text; !rest.empty();) {
    const size_t brace = std::min({rest.find('{'), rest.find('}'), rest.size()});
    stated += rest.substr(0, brace);
    rest.remove_prefix(brace);
    const size_t end = rest.find('}');
    if (rest.starts_with("{{") || end == 0 || end == std::string_view::npos) {
      stated += rest.substr(0, 1);
      rest.remove_prefix(std::min<size_t>(2, rest.size()));
      continue;
    }
    if (end > 1) {
      stated += Restated(rest.substr(1, end - 1), units).name();
    } else if (amount != amounts.end()) {
      stated += StatedAmount(*amount++, units, implied);
    }
    rest.remove_prefix(end + 1);
  }
  return stated;
}

Remark Compose(std::string_view pattern, std::initializer_list<Remark> parts) {
  Remark whole;
  for (const Remark& part : parts) {
    const size_t mark = std::min(pattern.find("%s"), pattern.size());
    whole.text.append(pattern.substr(0, mark)).append(part.text);
    whole.amounts.insert(whole.amounts.end(), part.amounts.begin(), part.amounts.end());
    pattern.remove_prefix(std::min(mark + 2, pattern.size()));
  }
  whole.text += pattern;
  return whole;
}

}  // namespace furrow
