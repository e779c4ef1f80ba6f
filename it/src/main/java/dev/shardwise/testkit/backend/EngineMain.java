package dev.shardwise.testkit.backend;

import com.sun.jna.NativeLibrary;
import java.util.Arrays;

/** The main class of a node's JVM: hands its command line to the engine. */
final class EngineMain {
  private EngineMain() {}

  /** Takes the path of the engine's library, and then the engine's command line. */
  public static void main(String[] arguments) {
    ProcessHandle.current().parent().ifPresent(EngineMain::haltAfter);

    NativeLibrary engine = NativeLibrary.getInstance(arguments[0]);
    // The engine's signal handlers would replace those that the JVM needs.
    engine.getFunction("chdb_set_signal_handlers_enabled").invokeVoid(new Object[] {0});
    String[] commandLine = Arrays.copyOfRange(arguments, 1, arguments.length);
    Object result =
        engine
            .getFunction("chdb_query_cmdline")
            .invokePointer(new Object[] {commandLine.length, commandLine});
    String error =
        engine.getFunction("chdb_result_error").invokeString(new Object[] {result}, false);
    if (error != null) {
      System.err.println(error);
    }
    Runtime.getRuntime().halt(error == null ? 0 : 1);
  }

  /** The engine ends when its input closes, but would first wait for the queries that run. */
  private static void haltAfter(ProcessHandle parent) {
    Thread watcher =
        new Thread(
            () -> {
              parent.onExit().join();
              Runtime.getRuntime().halt(0);
            });
    watcher.setDaemon(true);
    watcher.start();
  }
}
