package dev.shardwise.testkit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A JUnit 5 extension that starts a cluster once for a run. Test classes that describe the same
 * cluster share it, and it ends with the JVM, as Spring's cached contexts do.
 *
 * <p>A test, lifecycle method or constructor may take a {@link ShardedCluster}, a {@link
 * DataSource}, or a String marked {@link ClusterUrl}.
 *
 * <pre>
 * &#64;RegisterExtension
 * static final ShardedClusterExtension CLUSTER =
 *     ShardedClusterExtension.of(ShardedCluster.builder().onEveryNode(Script.resource("schema.sql")));
 * </pre>
 */
public final class ShardedClusterExtension implements BeforeAllCallback, ParameterResolver {
  private static final Map<ClusterSpec, Supplier<ShardedCluster>> STARTED = new HashMap<>();

  private final ClusterSpec spec;

  private ShardedClusterExtension(ClusterSpec spec) {
    this.spec = spec;
  }

  /** An extension for the cluster that the builder describes now. */
  public static ShardedClusterExtension of(ClusterBuilder builder) {
    return new ShardedClusterExtension(builder.spec());
  }

  /** The cluster, started now if need be. Do not close it. */
  public ShardedCluster cluster() {
    synchronized (STARTED) {
      return STARTED.computeIfAbsent(spec, ShardedClusterExtension::start).get();
    }
  }

  /** The cluster's Shardwise URL, as a {@code DynamicPropertySource} of Spring needs it. */
  public String url() {
    return cluster().url();
  }

  /** A failure is kept too, so that a broken script costs one start and not one for each class. */
  private static Supplier<ShardedCluster> start(ClusterSpec spec) {
    try {
      ShardedCluster cluster = ShardedCluster.start(spec);
      return () -> cluster;
    } catch (ClusterException e) {
      return () -> {
        throw new ClusterException(String.valueOf(e.getMessage()), e);
      };
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    cluster();
  }

  @Override
  public boolean supportsParameter(ParameterContext context, ExtensionContext extension) {
    Parameter parameter = context.getParameter();
    if (isForSpring(parameter.getAnnotations())
        || isForSpring(parameter.getDeclaringExecutable().getAnnotations())) {
      return false;
    }
    return parameter.getType() == ShardedCluster.class
        || parameter.getType() == DataSource.class
        || (parameter.getType() == String.class && context.isAnnotated(ClusterUrl.class));
  }

  /** JUnit refuses a parameter that two extensions offer to fill. */
  private static boolean isForSpring(Annotation[] annotations) {
    return Arrays.stream(annotations)
        .map(annotation -> annotation.annotationType().getPackageName())
        .anyMatch("org.springframework.beans.factory.annotation"::equals);
  }

  @Override
  public Object resolveParameter(ParameterContext context, ExtensionContext extension) {
    Class<?> type = context.getParameter().getType();
    if (type == ShardedCluster.class) {
      return cluster();
    }
    if (type == DataSource.class) {
      return cluster().dataSource();
    }
    return context.findAnnotation(ClusterUrl.class).orElseThrow().plain()
        ? cluster().plainUrl()
        : url();
  }
}
