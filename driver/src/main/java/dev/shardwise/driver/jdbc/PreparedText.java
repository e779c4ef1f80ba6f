package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.planning.Planned;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The vendor's PreparedStatement for one planned text, addressed by the application's indexes. */
final class PreparedText {
  /** Some vendor drivers find no {@code ?} after syntax that their own parser does not know. */
  static final class MissedParameters extends SQLException {
    private static final long serialVersionUID = 1;

    private MissedParameters(int found, int all, Throwable cause) {
      super(
          ("The vendor driver finds only %d of the %d parameters in the text that Shardwise wrote."
                  + " Upgrade clickhouse-jdbc.")
              .formatted(found, all),
          "07009",
          cause);
    }
  }

  private final Planned planned;
  private final PreparedStatement vendor;
  private final @Nullable List<List<Integer>> positions;

  PreparedText(Planned planned, PreparedStatement vendor) {
    this.planned = planned;
    this.vendor = vendor;
    this.positions = planned.parameterPositions();
  }

  PreparedStatement vendor() {
    return vendor;
  }

  /** Whether this statement sends what that plan says. */
  boolean serves(Planned other) {
    return planned.sql().equals(other.sql())
        && Objects.equals(positions, other.parameterPositions());
  }

  /** Whether parameters are copied or moved. */
  boolean isMapped() {
    return positions != null;
  }

  void bind(int index, Binding binding) throws SQLException {
    if (positions == null) {
      bindAt(index, binding);
      return;
    }
    if (index < 1 || index > positions.size()) {
      throw new SQLException(
          "There is no parameter %d: the statement has %d.".formatted(index, positions.size()),
          "07009");
    }
    for (int position : positions.get(index - 1)) {
      bindAt(position, binding);
    }
  }

  private void bindAt(int position, Binding binding) throws SQLException {
    try {
      binding.applyTo(vendor, position);
    } catch (IndexOutOfBoundsException e) {
      int found = vendor.getParameterMetaData().getParameterCount();
      if (!planned.sql().equals(planned.original()) && found < planned.parameterCount()) {
        throw new MissedParameters(found, planned.parameterCount(), e);
      }
      throw e;
    }
  }

  /** Replaces all parameters. */
  void bindAll(Map<Integer, Binding> bindings) throws SQLException {
    vendor.clearParameters();
    for (Map.Entry<Integer, Binding> binding : bindings.entrySet()) {
      bind(binding.getKey(), binding.getValue());
    }
  }

  /** The vendor would name a missing parameter by its position in the rewritten text. */
  void requireAll(Map<Integer, Binding> bindings) throws SQLException {
    for (int index = 1; positions != null && index <= positions.size(); index++) {
      if (!bindings.containsKey(index) && !positions.get(index - 1).isEmpty()) {
        throw new SQLException("Parameter at position '" + index + "' is not set", "07001");
      }
    }
  }
}
