// The shapes that ops/overview.rs and board/page.rs send.

type Child = Node | string | false | null | undefined | Child[];

interface Card {
  id: string;
  kind: string;
  title: string;
  status: string;
  priority: string;
  role: string;
  who: string | null;
  stuck?: string;
  after?: string[];
  wave?: number;
}

interface Need {
  report: string | null;
  text: string;
  command: string | null;
}

interface Seat {
  role: string;
  status: string;
  agent_id: string | null;
  thread_id: string | null;
  stale: string | null;
}

interface Present {
  project: string;
  at: string;
  roles: string[];
  needs: [string, { total: number; items: Need[]; list: string }][];
  cards: Card[];
  seats: Seat[];
}

interface Figures {
  name: string;
  done: number;
  working_seconds: number | null;
  waiting_seconds: number | null;
  first_pass_rate: number | null;
  tokens: number | null;
}

interface Step {
  at: string;
  id: string;
  role: string;
  action: string;
}

interface Past {
  closed: Card[];
  total: number;
  timeline: Step[];
  stats: { total: Figures; by_role: Figures[]; by_period: Figures[] };
}

interface ReportPage {
  card: Card;
  handle: string;
  path: string;
  question: string | null;
  verification: string;
  evidence: { text: string; captured: boolean }[];
  links: [string, string][];
  lists: [string, string[]][];
  html: string;
  history: (Step & { version: number; agent_id: string | null; object: string; text: string })[];
  next: string | null;
}
