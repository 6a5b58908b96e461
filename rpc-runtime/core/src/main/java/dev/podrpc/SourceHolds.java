package dev.podrpc;

import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.wire.Text;

/**
 * The holds of one {@link TargetControl}. Another control cannot release them, whatever its name.
 */
final class SourceHolds implements TargetControl {
  private final Targets targets;
  private final String source;

  private final String queuePrefix;

  SourceHolds(Targets targets, String source, String queuePrefix) {
    this.queuePrefix = queuePrefix;
    this.targets = targets;
    this.source = Text.oneLine(source);
  }

  @Override
  public void holdOpen(RpcTarget target, String reason) {
    targets.hold(target.queueWith(queuePrefix), this, source + ": " + Text.oneLine(reason));
  }

  @Override
  public void release(RpcTarget target) {
    targets.release(target.queueWith(queuePrefix), this, source + ": released");
  }
}
