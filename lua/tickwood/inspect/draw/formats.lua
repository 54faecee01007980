-- Writes rows as text, DOT or Mermaid. A status is always a word as well as a colour.

---@type table<string, fun(rows: tickwood.Row[], color: boolean): string>
local formats = {}

local STATUSES = { "running", "success", "failure", "error", "waiting" }
local ANSI = { running = "1;33", success = "32", failure = "31", error = "1;35", waiting = "2" }
local FILLS = {
  running = "#ffe08a",
  success = "#a8e0c0",
  failure = "#f4b6a6",
  error = "#e0b0e8",
  waiting = "#eeeeee",
}

local function caption(row)
  local order = row.order and row.order .. ". " or ""
  local shown = row.status and row.status ~= "waiting"
  return order .. row.text .. (shown and " [" .. row.status .. "]" or "")
end

function formats.text(rows, color)
  local last_child, margins, lines = {}, {}, {}
  for place, row in ipairs(rows) do
    last_child[row.parent] = place
  end
  for place, row in ipairs(rows) do
    local text = caption(row)
    if color and row.status then
      text = ("\27[%sm%s\27[0m"):format(ANSI[row.status], text)
    end
    local margin, last = margins[row.parent], last_child[row.parent] == place
    lines[place] = margin and margin .. (last and "└─ " or "├─ ") .. text or text
    if last_child[place] then
      margins[place] = margin and margin .. (last and "   " or "│  ") or ""
    end
  end
  return table.concat(lines, "\n")
end

-- Graphviz reads entities and backslash sequences inside a quoted label.
local DOT_ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["&"] = "&amp;" }

function formats.dot(rows, color)
  local lines = {
    "digraph tickwood {",
    "  ordering=out; rankdir=LR;",
    '  node [shape=box, style="rounded,filled", fillcolor=white, fontname="sans-serif"];',
  }
  for place, row in ipairs(rows) do
    local label = caption(row):gsub('["\\&]', DOT_ESCAPES)
    local look = row.note and ", shape=note, style=filled"
      or color and row.status and (', fillcolor="%s"'):format(FILLS[row.status])
      or ""
    lines[#lines + 1] = ('  n%d [label="%s"%s];'):format(place, label, look)
    if row.parent > 0 then
      local style = row.note and " [style=dotted, arrowhead=none]" or ""
      lines[#lines + 1] = ("  n%d -> n%d%s;"):format(row.parent, place, style)
    end
  end
  lines[#lines + 1] = "}"
  return table.concat(lines, "\n")
end

-- Mermaid reads HTML, Markdown, icons and directives in a label, so punctuation goes by its code.
local function mermaid_escape(character)
  return ("#%d;"):format(character:byte())
end

function formats.mermaid(rows, color)
  local lines, used = { "flowchart LR" }, {}
  for place, row in ipairs(rows) do
    local label = caption(row):gsub("[^%w ,/=\128-\255]", mermaid_escape)
    local class = color and row.status and ":::" .. row.status or ""
    used[class] = true
    lines[#lines + 1] = (row.note and '  n%d>"%s"]%s' or '  n%d("%s")%s'):format(
      place,
      label,
      class
    )
    if row.parent > 0 then
      lines[#lines + 1] = ("  n%d %s n%d"):format(row.parent, row.note and "-.-" or "-->", place)
    end
  end
  for _, status in ipairs(STATUSES) do
    if used[":::" .. status] then
      lines[#lines + 1] = ("  classDef %s fill:%s,color:#000"):format(status, FILLS[status])
    end
  end
  return table.concat(lines, "\n")
end

return formats
