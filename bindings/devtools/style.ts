export const STYLE = `
.all { position: fixed; inset: 0; z-index: 9000; pointer-events: none; display: flex; flex-direction: column; justify-content: flex-end;
  gap: 8px; padding: 8px; color: #dde3ee; color-scheme: dark; accent-color: #6cc4ff; text-align: left; letter-spacing: 0;
  font: 12px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.card { pointer-events: auto; background: #12161ff8; border: 1px solid #ffffff1f; border-radius: 8px; box-shadow: 0 4px 18px #0006; }
button, select, input { font: inherit; color: inherit; margin: 0; }
button, select, input:not([type=range], [type=checkbox]) { height: 26px; padding: 0 8px; border: 0; border-radius: 5px; background: #ffffff14; }
option { background: #12161f; }
button { cursor: pointer; white-space: nowrap; }
button:hover { background: #ffffff29; }
button[aria-pressed=true] { background: #6cc4ff33; color: #a9dcff; }
button:disabled { opacity: .35; cursor: default; }
input:invalid { outline: 1px solid #ff7a85; }
.pill { align-self: center; height: 22px; border-radius: 11px; font-size: 11px; opacity: .6; }
.pill:hover { opacity: 1; background: #12161f; }
.note { align-self: center; max-width: 620px; padding: 7px 12px; border-left: 3px solid #6cc4ff; overflow-wrap: anywhere; }
.note.bad { border-left-color: #ff7a85; }
.bar { display: flex; flex-wrap: wrap; align-items: center; gap: 5px; padding: 6px; }
.bar [name=timeline] { flex: 1 1 140px; min-width: 0; }
.bar [name=play] { width: 54px; }
.bar output { min-width: 84px; text-align: center; }
.panel { align-self: flex-end; width: min(320px, 100%); min-height: 0; margin-bottom: auto; display: flex; flex-direction: column; }
.tabs { display: flex; gap: 5px; padding: 6px; }
.tabs button { flex: 1; }
.pane { display: flex; flex-direction: column; gap: 6px; padding: 2px 8px 8px; overflow: auto; user-select: text; }
.pane > * { flex: none; }
.dim { color: #8d98ab; }
.row { display: flex; align-items: center; gap: 6px; }
.row > :first-child { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; }
.row [type=range] { width: 100px; }
.row [type=number] { width: 68px; padding-right: 2px; }
.row [type=text] { width: 174px; }
.list { display: flex; flex-wrap: wrap; gap: 4px; max-height: 100px; overflow: auto; }
.list button { height: 22px; }
pre { margin: 0; font: 11px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
h4 { margin: 4px 0 0; font-size: 10px; letter-spacing: .08em; text-transform: uppercase; color: #6cc4ff; }
canvas { width: 100%; height: 44px; border-radius: 4px; background: #ffffff0a; }
@media (max-width: 600px) { .panel { max-height: 45%; margin-bottom: 0; width: 100%; } }
`;
