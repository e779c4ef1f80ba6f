package dev.shardwise.it.differential;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import java.io.IOException;
import java.util.regex.Pattern;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;

/** A second copy of the planner's classes, in which one safeguard is swapped for a careless one. */
final class WeakenedPlanner extends ClassLoader {
  private static final Pattern PLANNER =
      Pattern.compile(
          "dev\\.shardwise\\.rewriter\\."
              + "(Rewriter|(bind|relation|distribute|cost|optimise|check|restate|emit|planner)\\..*)");

  private final ClassFileLocator files = ClassFileLocator.ForClassLoader.of(getParent());
  private final Safeguard without;

  WeakenedPlanner(Safeguard without) {
    super(Rewriter.class.getClassLoader());
    this.without = without;
  }

  Plan plan(Options options, String sql, Catalog catalog, Session session) {
    try {
      Class<?> rewriter = loadClass(Rewriter.class.getName());
      return (Plan)
          rewriter
              .getMethod("plan", String.class, Catalog.class, Session.class)
              .invoke(
                  rewriter.getConstructor(Options.class).newInstance(options),
                  sql,
                  catalog,
                  session);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("planning without " + without + ": " + sql, e);
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null || !PLANNER.matcher(name).matches()) {
      return loaded != null ? loaded : super.loadClass(name, resolve);
    }
    try {
      byte[] bytes = name.equals(without.type) ? weakened() : files.locate(name).resolve();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private byte[] weakened() {
    TypeDescription type = TypePool.Default.of(files).describe(without.type).resolve();
    return new ByteBuddy()
        .redefine(type, files)
        .method(named(type.getDeclaredMethods().filter(named(without.method)).getOnly().getName()))
        .intercept(without.careless)
        .make()
        .getBytes();
  }
}
