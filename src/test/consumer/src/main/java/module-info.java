module consumer {
  requires dev.culebra;
}
