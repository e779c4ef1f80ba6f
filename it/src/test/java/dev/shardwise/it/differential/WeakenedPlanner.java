package dev.shardwise.it.differential;

import static net.bytebuddy.matcher.ElementMatchers.isEquals;
import static net.bytebuddy.matcher.ElementMatchers.isHashCode;
import static net.bytebuddy.matcher.ElementMatchers.isToString;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.none;
import static net.bytebuddy.matcher.ElementMatchers.not;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import java.io.IOException;
import java.util.regex.Pattern;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.MemberSubstitution;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.pool.TypePool;

/** A second copy of the planner's classes, in which one safeguard is swapped for a careless one. */
final class WeakenedPlanner extends ClassLoader {
  private static final Pattern PLANNER =
      Pattern.compile(
          "dev\\.shardwise\\.rewriter\\."
              + "(Rewriter|(bind|rel|translate|context|layout|hazard|spelling|distribute|cost|optimise|recast|check|unparse|emit|planner)\\..*)");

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
    // Lambdas count too, but not the methods that a record is given, which cannot be read.
    DynamicType.Builder<?> builder =
        new ByteBuddy()
            .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
            .ignore(none())
            .redefine(type, files);
    return (type.getDeclaredMethods().filter(named(without.method)).isEmpty()
            ? builder.visit(
                MemberSubstitution.strict()
                    .method(named(without.method))
                    .replaceWithConstant(without.answer)
                    .on(not(isToString().or(isHashCode()).or(isEquals()))))
            : builder.method(named(without.method)).intercept(without.careless))
        .make()
        .getBytes();
  }
}
