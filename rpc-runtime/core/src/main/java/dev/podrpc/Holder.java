package dev.podrpc;

import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.wire.Text;

/** One source of holds. Its holds are apart from any other's, even one of the same name. */
final class Holder implements TargetControl {
  private final Targets targets;
  private final String source;

  Holder(Targets targets, String source) {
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
