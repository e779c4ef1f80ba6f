package dev.shardwise.it.differential;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generated text, with marks for parameters and for what the one-node copy spells otherwise. */
record Template(String text) {
  private static final Pattern PARAMETER = Pattern.compile("\\{\\?(\\d+)}");
  private static final Pattern EITHER = Pattern.compile("\\{([^{}|]*)\\|([^{}|]*)}");

  static String parameter(int value) {
    return "{?" + value + "}";
  }

  static String either(String onCluster, String onOneNode) {
    return "{" + onCluster + "|" + onOneNode + "}";
  }

  String onCluster() {
    return spell(1);
  }

  String onOneNode() {
    return spell(2);
  }

  List<Integer> parameters() {
    return PARAMETER.matcher(text).results().map(found -> Integer.valueOf(found.group(1))).toList();
  }

  private String spell(int side) {
    return EITHER
        .matcher(PARAMETER.matcher(text).replaceAll("?"))
        .replaceAll(found -> Matcher.quoteReplacement(found.group(side)));
  }
}
