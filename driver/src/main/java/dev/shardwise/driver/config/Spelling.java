package dev.shardwise.driver.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a mistyped word was meant to be. */
final class Spelling {
  private static final int LONGEST_COMPARED = 100;

  private Spelling() {}

  static String nearest(String word, List<String> valid) {
    String typed = word.substring(0, Math.min(word.length(), LONGEST_COMPARED));
    String lowerCase = typed.toLowerCase(Locale.ROOT);
    return Collections.min(valid, Comparator.comparingInt(other -> distance(lowerCase, other)));
  }

  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
