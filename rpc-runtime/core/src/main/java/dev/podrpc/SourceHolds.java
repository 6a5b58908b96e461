package dev.podrpc;

import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.wire.Text;

/**
 * The holds of one {@link TargetControl}. Another control cannot release them, whatever its name.
 */
final class SourceHolds implements TargetControl {
  private final Targets targets;
  private final String source;

  SourceHolds(Targets targets, String source) {
    this.targets = targets;
    this.source = Text.oneLine(source);
  }

  @Override
  public void holdOpen(RpcTarget target, String reason) {
    targets.hold(target.queue(), this, source + ": " + Text.oneLine(reason));
  }

  @Override
  public void release(RpcTarget target) {
    targets.release(target.queue(), this, source + ": released");
  }
}
