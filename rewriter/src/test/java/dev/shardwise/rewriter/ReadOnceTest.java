package dev.shardwise.rewriter;

import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.bind.Binder;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.Tokens;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However many forms of a statement are priced, its text is read once. */
public class ReadOnceTest {
  public static final List<String> CALLS = new ArrayList<>();

  private static final Map<String, String> COUNTED =
      Map.of(
          Tokens.class.getName(),
          "of",
          Statement.class.getName(),
          "parse",
          Binder.class.getName(),
          "bind");
  private static final ClassLoader COUNTING = new CountingLoader();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      double-distributed | SELECT name FROM student s JOIN score c ON s.id = c.id
      server-hazard      | SELECT s.id + 1 AS a, a + 1 AS b FROM student s JOIN score c ON s.id = c.id ORDER BY 2
      limit-early        | SELECT page, name FROM visit v LEFT JOIN customer c ON v.cust = c.cust ORDER BY page LIMIT 20
      aggregate-early    | SELECT tier, count() FROM (SELECT cust FROM visit) v, vip p WHERE ((v.cust = p.cust AND tier = 1) OR (v.cust = p.cust AND tier = 2)) AND EXISTS (SELECT 1 FROM orders o WHERE o.cust = p.cust) GROUP BY tier
      """)
  void aStatementIsLexedParsedAndBoundOnce(String rule, String sql) throws Exception {
    Method plan =
        COUNTING
            .loadClass(PlanCase.class.getName())
            .getDeclaredMethod("plan", List.class, String.class);
    plan.setAccessible(true);
    CALLS.clear();

    plan.invoke(null, List.of("small_table_rows=0"), sql);

    assertThat(CALLS).containsExactly("of", "parse", "bind");
    assertThat(PlanCase.describe(PlanCase.plan(List.of("small_table_rows=0"), sql))).contains(rule);
  }

  /** Leaves out the texts that are no query, such as sharding keys. */
  static final class Count {
    private Count() {}

    @Advice.OnMethodEnter
    static void note(@Advice.Origin("#m") String method, @Advice.Argument(0) Object input) {
      if (!(input instanceof String text) || text.contains("SELECT")) {
        CALLS.add(method);
      }
    }
  }

  /** A second copy of the rewriter's classes, in which each of the three steps notes its calls. */
  private static final class CountingLoader extends ClassLoader {
    private final ClassFileLocator files = ClassFileLocator.ForClassLoader.of(getParent());

    CountingLoader() {
      super(Rewriter.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null
          || !name.startsWith(Rewriter.class.getPackageName())
          || name.startsWith(ReadOnceTest.class.getName())) {
        return loaded != null ? loaded : super.loadClass(name, resolve);
      }
      try {
        byte[] bytes =
            !COUNTED.containsKey(name)
                ? files.locate(name).resolve()
                : new ByteBuddy()
                    .redefine(TypePool.Default.of(files).describe(name).resolve(), files)
                    .visit(Advice.to(Count.class).on(named(COUNTED.get(name)).and(isPublic())))
                    .make()
                    .getBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
