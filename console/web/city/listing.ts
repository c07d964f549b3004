import type { ListRaidHistoryRequest } from "generated/api";

type PageRequest = Pick<ListRaidHistoryRequest, "pageSize" | "pageToken">;

const PAGE_SIZE = 5;
const MAX_PAGE_SIZE = 100;

/** The start of a list that the server gives in pages, the latest first. It grows as far as the user asks. */
export class Listing<Item> {
  items: Item[] = [];
  hasMore = false;
  private wanted = PAGE_SIZE;

  constructor(private readonly readPage: (page: PageRequest) => Promise<[Item[], string]>) {}

  async read(): Promise<void> {
    const items: Item[] = [];
    let pageToken = "";
    do {
      const pageSize = Math.min(this.wanted - items.length, MAX_PAGE_SIZE);
      const [page, nextToken] = await this.readPage({ pageSize, pageToken });
      items.push(...page);
      pageToken = nextToken;
    } while (pageToken && items.length < this.wanted);
    [this.items, this.hasMore] = [items, pageToken !== ""];
  }

  /** Takes effect at the next read. */
  wantMore(): void {
    this.wanted *= 2;
  }
}
