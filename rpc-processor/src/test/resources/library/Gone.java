package library;

public class Gone {}
