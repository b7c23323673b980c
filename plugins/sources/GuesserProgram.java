import java.util.Scanner;

/** A guesser as a program: it halves the open range with each guess. Print anything else to System.err. */
class GuesserProgram {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long low = in.nextLong();
        long high = in.nextLong();
        while (true) {
            // An unsigned shift, because high - low can overflow.
            long guess = low + ((high - low) >>> 1);
            System.out.println(guess);
            System.out.flush();
            String reply = in.next();
            if (reply.equals("lower")) {
                high = guess - 1;
            } else if (reply.equals("higher")) {
                low = guess + 1;
            } else {
                return;
            }
        }
    }
}
