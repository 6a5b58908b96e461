package dev.podrpc.tools;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What one run of the command line printed, and its exit status. */
record Cli(int status, String out, String err) {
  static Cli run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
    return new Cli(status, out.toString(), err.toString());
  }
}
