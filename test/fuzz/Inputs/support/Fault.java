package support;

public class Fault extends RuntimeException {
    public Fault(int code) { super(null, null, false, (code & 3) == 0); }
}
