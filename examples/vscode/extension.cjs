// VS Code starts a language server only through an extension. This one does nothing else.
const { LanguageClient, RevealOutputChannelOn, TransportKind } = require("vscode-languageclient/node");

const client = new LanguageClient(
  "refscope",
  { command: "refscope", args: ["lsp"], transport: TransportKind.stdio },
  {
    documentSelector: ["c", "cpp", "tablegen"].map((language) => ({ scheme: "file", language })),
    // The server warns once of a folder without an index. Each hover there need not.
    revealOutputChannelOn: RevealOutputChannelOn.Never,
  },
);

/** @type {() => Promise<void>} */
exports.activate = () => client.start();

/** @type {() => Promise<void>} */
exports.deactivate = () => client.stop();
