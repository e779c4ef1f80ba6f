package dev.shardwise.driver.druid;

import com.alibaba.druid.DbType;
import com.alibaba.druid.proxy.jdbc.DataSourceProxy;
import com.alibaba.druid.wall.WallConfig;
import com.alibaba.druid.wall.WallProvider;
import com.alibaba.druid.wall.WallProviderCreator;
import com.alibaba.druid.wall.spi.CKWallProvider;
import org.jspecify.annotations.Nullable;

/** Gives a Shardwise URL the wall of a ClickHouse URL. It starts before {@link DriverChoice}. */
public final class WallChoice implements WallProviderCreator {
  /** Called by Druid. */
  public WallChoice() {}

  @Override
  public @Nullable WallProvider createWallConfig(
      DataSourceProxy source, @Nullable WallConfig config, @Nullable DbType type) {
    if (!DriverChoice.hasShardwiseUrl(source)) {
      return null;
    }
    return config == null ? new CKWallProvider() : new CKWallProvider(config);
  }
}
