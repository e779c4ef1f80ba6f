package dev.shardwise.driver.config;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Options as the user gave them, read by type. Every error names the option. */
final class OptionValues {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) *(ms|s|m|h)");
  private static final Duration LONGEST = Duration.ofDays(7);
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS);

  private final Map<Option, String> given = new EnumMap<>(Option.class);

  /** Of two entries for one option, the later one holds. */
  OptionValues(Map<String, String> options) {
    options.forEach(
        (key, value) -> {
          Option option = named(key);
          // SQL consoles send every property that getPropertyInfo lists, the unset ones empty.
          if (!value.isBlank()) {
            given.put(option, value.strip());
          }
        });
  }

  String text(Option option) {
    return given.getOrDefault(option, option.defaultValue());
  }

  <E extends Enum<E>> E choice(Option option, Class<E> type) {
    String value = text(option);
    if (!option.choices().contains(value.toLowerCase(Locale.ROOT))) {
      throw invalid(
          option,
          "must be one of %s. Did you mean %s?"
              .formatted(
                  String.join(", ", option.choices()), Spelling.nearest(value, option.choices())));
    }
    return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
  }

  long count(Option option) {
    String digits = text(option).replace("_", "");
    if (!digits.matches("\\d{1,18}")) {
      throw invalid(option, "must be a whole number from 0, with at most 18 digits.");
    }
    return Long.parseLong(digits);
  }

  Duration duration(Option option, Duration least) {
    String value = text(option).toLowerCase(Locale.ROOT);
    Matcher matcher = DURATION.matcher(value.equals("0") ? "0s" : value);
    if (!matcher.matches()) {
      throw invalid(option, "must be a time with its unit, such as 500ms, 10s, 5m or 1h.");
    }
    Duration duration = Duration.of(Long.parseLong(matcher.group(1)), UNITS.get(matcher.group(2)));
    if (duration.compareTo(least) < 0 || duration.compareTo(LONGEST) > 0) {
      throw invalid(
          option, "must be from %dms to %dh.".formatted(least.toMillis(), LONGEST.toHours()));
    }
    return duration;
  }

  IllegalArgumentException invalid(Option option, String complaint) {
    return new IllegalArgumentException(
        "Option %s is '%s', but %s".formatted(option.key(), text(option), complaint));
  }

  private static Option named(String key) {
    for (Option option : Option.values()) {
      if (option.key().equalsIgnoreCase(key.strip())) {
        return option;
      }
    }
    List<String> keys = Arrays.stream(Option.values()).map(Option::key).toList();
    throw new IllegalArgumentException(
        "There is no option %s. Did you mean %s?".formatted(key, Spelling.nearest(key, keys)));
  }
}
