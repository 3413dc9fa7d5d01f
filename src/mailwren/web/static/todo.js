// The first look at the list fixes the date where it begins. Fetching a page changes nothing, so this does.

import { api } from "./api.js";

api("/api/todo/begin", {}).catch(() => {}); // the next visit asks again
