package dev.podrpc.tools;

import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "replay",
    description = "Gives a subscription its failed events again, and prints how many there were.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReplayCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin FailedQueue events;

  @Override
  public void run() {
    AtomicLong replayed = new AtomicLong();
    events.replay(event -> replayed.incrementAndGet());
    spec.commandLine().getOut().println(replayed.get());
  }
}
