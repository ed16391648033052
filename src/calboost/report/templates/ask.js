// Works out the table of totals at the reader's figures, as deciding/totals.py does at the assumed ones.
(() => {
  const ROUNDING = 1e-12;  // a saving this small beside its stakes is none
  const NONE = "\u2013";
  const { deciders, chosen } = JSON.parse(document.getElementById("bins").textContent);
  const form = document.getElementById("ask");
  const fields = form.elements;
  const cut = document.getElementById("cut-value");
  const cells = [...document.querySelectorAll("#table-totals tbody tr")].map(row => [...row.querySelectorAll("td")]);
  const assumed = new Map([...cells.flat(), cut].filter(Boolean).map(node => [node, node.textContent]));
  const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

  // Each bin with its costs. A field multiplies a cost that is a column.
  function priced(bins) {
    const rate = fields.success_rate.valueAsNumber / 100;
    return bins.rows.map((rows, k) => {
      const cost = name => fields[`${name}_cost`].valueAsNumber * (bins[name]?.[k] ?? 1);
      const gain = rate * cost("miss") - cost("action");
      const loss = cost("alarm") + cost("action");
      const p = bins.score?.[k];
      const promise = p * gain - (1 - p) * loss;
      const pays = bins.acts ? bins.acts[k] === 1 : promise > ROUNDING * (gain + loss);
      return { rows, positive: bins.positive[k], miss: cost("miss"), gain, loss, promise, part: +pays };
    });
  }

  // Keeps to the most promising rows, and shares a tie evenly. It gives the least promise that is kept.
  function limit(bins, capacity) {
    const acting = bins.filter(bin => bin.part).sort((a, b) => b.promise - a.promise);
    let left = capacity;
    const last = acting.find(bin => (left -= bin.rows) < 0);
    if (!last) return 0;
    const above = sum(acting.filter(bin => bin.promise > last.promise), bin => bin.rows);
    const tied = sum(acting.filter(bin => bin.promise === last.promise), bin => bin.rows);
    for (const bin of acting) {
      if (bin.promise === last.promise) bin.part = (capacity - above) / tied;
      if (bin.promise < last.promise) bin.part = 0;
    }
    return last.promise;
  }

  function outcome(bins, partOf) {
    const positives = bins.filter(bin => bin.positive);
    const negatives = bins.filter(bin => !bin.positive);
    const caught = Math.round(sum(positives, bin => bin.rows * partOf(bin)));
    const falseAlarms = Math.round(sum(negatives, bin => bin.rows * partOf(bin)));
    const missed = Math.round(sum(positives, bin => bin.rows)) - caught;
    const ofPositives = sum(positives, bin => bin.rows * (bin.miss - partOf(bin) * bin.gain));
    const ofNegatives = sum(negatives, bin => bin.rows * partOf(bin) * bin.loss);
    return { counts: [caught + falseAlarms, caught, missed, falseAlarms], cost: ofPositives + ofNegatives };
  }

  // One that gives no probabilities has no answer under a limit that it would break.
  function decided({ bins, canRank }, capacity) {
    const all = priced(bins);
    if (!canRank && sum(all, bin => bin.rows * bin.part) > capacity) return null;
    return { least: limit(all, capacity), ...outcome(all, bin => bin.part) };
  }

  // To three significant digits, or to the unit.
  function amount(value) {
    const decimals = value ? 2 - Math.floor(Math.log10(Math.abs(value))) : 0;
    const digits = Math.min(Math.max(decimals, 0), 6);
    return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  }

  function show(row, found) {
    const texts = found ? [...found.counts.map(count => count.toLocaleString("en")), amount(found.cost)] : [];
    row.forEach((cell, k) => { cell.textContent = texts[k] ?? NONE; });
  }

  function answer() {
    const capacity = fields.capacity.value === "" ? Infinity : fields.capacity.valueAsNumber;
    const everyRow = priced(deciders[0].bins);
    const size = sum(everyRow, bin => bin.rows);
    const nothing = outcome(everyRow, () => 0);
    const all = capacity < Math.round(size) ? null : outcome(everyRow, () => 1);
    const found = deciders.map(decider => decided(decider, capacity));
    [nothing, all, ...found].forEach((one, k) => show(cells[k], one));

    const [rule, model] = [found[0], found[chosen]];
    if (!model) return "The model gives no probabilities, so it cannot keep to that limit.";
    if (cut) {
      const gain = sum(everyRow, bin => bin.rows * bin.gain) / size;
      const loss = sum(everyRow, bin => bin.rows * bin.loss) / size;
      const above = gain > model.least ? (loss + model.least) / (loss + gain) : 1;
      cut.textContent = `${(100 * above).toFixed(1)}%`;
    }
    return `At your figures the model saves ${amount(nothing.cost - model.cost)} against doing nothing, ` +
      `and its own part is ${amount(rule.cost - model.cost)}. ` +
      "The verdict and the rest of this page are for the assumed figures.";
  }

  function update() {
    for (const [node, text] of assumed) node.textContent = text;
    fields.said.value = "";
    if (!form.checkValidity()) {
      cells.forEach(row => show(row, null));
      if (cut) cut.textContent = NONE;
      fields.said.value = "Each cost must be 0 or more, the share at most 100, and the rows a whole number.";
    } else if ([...form.querySelectorAll("input")].some(input => input.value !== input.defaultValue)) {
      fields.said.value = answer();
    }
  }

  form.addEventListener("input", update);
  form.addEventListener("reset", () => setTimeout(update));
  form.addEventListener("submit", event => event.preventDefault());
  form.hidden = false;
})();
