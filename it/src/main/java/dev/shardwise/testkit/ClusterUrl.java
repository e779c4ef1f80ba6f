package dev.shardwise.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Asks {@link ShardedClusterExtension} for the cluster's JDBC URL, in a String parameter. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface ClusterUrl {
  /** Whether to give the vendor driver's URL in place of the Shardwise one. */
  boolean plain() default false;
}
