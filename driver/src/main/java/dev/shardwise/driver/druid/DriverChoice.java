package dev.shardwise.driver.druid;

import com.alibaba.druid.DbType;
import com.alibaba.druid.filter.AutoLoad;
import com.alibaba.druid.filter.Filter;
import com.alibaba.druid.filter.FilterAdapter;
import com.alibaba.druid.pool.DruidAbstractDataSource;
import com.alibaba.druid.proxy.jdbc.DataSourceProxy;
import dev.shardwise.driver.ShardwiseDriver;
import dev.shardwise.driver.config.Address;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives a Druid pool the driver and the dialect for a Shardwise URL. Druid knows both by a fixed
 * list of URL prefixes, and the start of a filter is its only hook before it consults that list.
 */
@AutoLoad
public final class DriverChoice extends FilterAdapter {
  /** Called by Druid. */
  public DriverChoice() {}

  @Override
  public void init(DataSourceProxy source) {
    if (!(source instanceof DruidAbstractDataSource pool)) {
      return;
    }
    stayOutOfTheChain(pool);
    if (!hasShardwiseUrl(pool)) {
      return;
    }
    if (pool.getDbType() == null) {
      pool.setDbType(DbType.clickhouse);
    }
    if (pool.getDriver() == null && isNoneOrTheVendors(pool.getDriverClassName())) {
      pool.setDriverClassName(ShardwiseDriver.class.getName());
    }
  }

  static boolean hasShardwiseUrl(DataSourceProxy source) {
    String url = source.getRawJdbcUrl();
    return url != null && Address.isShardwiseUrl(url);
  }

  private static boolean isNoneOrTheVendors(@Nullable String driverClass) {
    return driverClass == null || driverClass.isEmpty() || driverClass.contains(".clickhouse.");
  }

  /**
   * Druid adds this filter to every pool of the application, and a pool with any filter wraps its
   * statements and LOBs. A pool of another database must not change because Shardwise is there.
   */
  private static void stayOutOfTheChain(DruidAbstractDataSource pool) {
    try {
      Field filters = DruidAbstractDataSource.class.getDeclaredField("filters");
      filters.setAccessible(true);
      filters.set(pool, new OtherFilters(pool.getProxyFilters()));
    } catch (ReflectiveOperationException | RuntimeException e) {
      LoggerFactory.getLogger(DriverChoice.class).debug("Druid keeps the filter, which is idle", e);
    }
  }

  private static final class OtherFilters extends CopyOnWriteArrayList<Filter> {
    private static final long serialVersionUID = 1L;

    OtherFilters(List<Filter> filters) {
      super(filters);
    }

    @Override
    public boolean add(Filter filter) {
      return !(filter instanceof DriverChoice) && super.add(filter);
    }
  }
}
