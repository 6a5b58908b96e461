package dev.podrpc.spring.app;

import org.springframework.beans.factory.DisposableBean;

public class PipecatService implements Pipecat, DisposableBean {
  private volatile boolean destroyed;

  @Override
  public String start() {
    return "started";
  }

  @Override
  public String stop(String hostId) {
    return destroyed ? "destroyed" : "stopped on " + hostId;
  }

  @Override
  public void destroy() {
    destroyed = true;
  }
}
