package dev.podrpc.tools;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "failed",
    description = "Lists the events that a subscription has given up, and leaves them there.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FailedCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin FailedQueue events;

  @Override
  public void run() {
    events.list(event -> spec.commandLine().getOut().println(event.describe()));
  }
}
