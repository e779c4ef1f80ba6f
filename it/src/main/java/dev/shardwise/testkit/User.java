package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.Xml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user that every node knows, besides {@code default}. Immutable. */
public final class User {
  final String name;
  final String password;
  final Map<String, String> settings;
  final List<String> grants;
  final List<RowFilter> filters;
  final Map<String, List<String>> roles;

  record RowFilter(String database, String table, String condition) {}

  private User(
      String name,
      String password,
      Map<String, String> settings,
      List<String> grants,
      List<RowFilter> filters,
      Map<String, List<String>> roles) {
    this.name = name;
    this.password = password;
    this.settings = settings;
    this.grants = grants;
    this.filters = filters;
    this.roles = roles;
  }

  /** A user with no password, who may do everything. */
  public static User named(String name) {
    if (name.equals("default")) {
      throw new IllegalArgumentException(
          "The user 'default' is the kit's own. Change its settings with ClusterBuilder.setting.");
    }
    return new User(Xml.requireName("user", name), "", Map.of(), List.of(), List.of(), Map.of());
  }

  /** This user with a password. */
  public User withPassword(String password) {
    return new User(name, password, settings, grants, filters, roles);
  }

  /** This user with a setting in their profile, such as {@code readonly} = 1. */
  public User withSetting(String setting, Object value) {
    Map<String, String> more = new LinkedHashMap<>(settings);
    more.put(Xml.requireName("setting", setting), value.toString());
    return new User(name, password, more, grants, filters, roles);
  }

  /**
   * This user with a privilege, such as {@code SELECT ON shop.*}. A user with any grant has only
   * what was granted.
   */
  public User withGrant(String privilege) {
    return new User(
        name,
        password,
        settings,
        Stream.concat(grants.stream(), Stream.of(privilege)).toList(),
        filters,
        roles);
  }

  /** This user with a row policy: of this table they see only the rows that meet the condition. */
  public User withRowFilter(String database, String table, String condition) {
    RowFilter filter =
        new RowFilter(
            Xml.requireName("database", database), Xml.requireName("table", table), condition);
    return new User(
        name,
        password,
        settings,
        grants,
        Stream.concat(filters.stream(), Stream.of(filter)).toList(),
        roles);
  }

  /** This user with a role of their own, which has these privileges. All are on until SET ROLE. */
  public User withRole(String role, String... privileges) {
    Map<String, List<String>> more = new LinkedHashMap<>(roles);
    more.put(Xml.requireName("role", role), List.of(privileges));
    return new User(name, password, settings, grants, filters, more);
  }

  /** The name to connect with. */
  public String name() {
    return name;
  }

  /** The password to connect with; empty if there is none. */
  public String password() {
    return password;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof User user && parts().equals(user.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  private List<Object> parts() {
    return List.of(name, password, settings, grants, filters, roles);
  }

  @Override
  public String toString() {
    return name;
  }
}
