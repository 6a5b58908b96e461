package dev.podrpc.system;

import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Looks into this JVM's heap. */
final class Heap {
  private Heap() {}

  /** Collects the garbage, and counts what is left of a class. */
  static long instancesOf(Class<?> type) throws JMException {
    String histogram =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "gcClassHistogram",
                    new Object[] {null},
                    new String[] {String[].class.getName()});
    Matcher row =
        Pattern.compile("(\\d+) +\\d+ +" + Pattern.quote(type.getName()) + "\\s")
            .matcher(histogram);
    return row.find() ? Long.parseLong(row.group(1)) : 0;
  }
}
