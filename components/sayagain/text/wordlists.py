"""The words of each language that carry no slot value or request, whatever the bot is about.

`function` is grammar, fillers and the verbs that wrap an answer. `steering` is courtesy and
commands to the dialogue itself. `indifferent` answers "any". `trouble` is what a bot says when it
did not understand. Apostrophes are left out, as in all normalised text.
"""

WORDLISTS: dict[str, dict[str, str]] = {
    "en": {
        "yes": """yes yeah yea yep yup ya ye sure correct right ok okay alright exactly absolutely
            certainly definitely indeed""",
        "no": "no nope nah not wrong incorrect negative",
        "function": """a an the this that these those thats i im id ill ive me my mine we wed were
            well weve us our you your youre yours he she him her his it its they them their theyre
            there theres here is isnt am are arent was wasnt be been being do does doesnt did didnt
            dont have has had havent can cant cannot could would wouldnt should shall will wont may
            might must what whats which who whos where wheres when how hows why of to in on at by
            for from with without into onto about as and or but so if then than also too just only
            very really actually maybe some something somewhere someone all more like want
            wants wanted wanna need needs needed look looking find finding get getting give got go
            going gonna come coming leave leaving take make let lets know tell said say saying mean
            meant think try use see prefer kind sort thing please uh um ah oh er erm eh hm hmm mm
            huh up out""",
        "steering": """thank thanks goodbye bye good hello hi hey sorry pardon excuse next continue
            proceed step previous back repeat again stop wait cancel restart start over help done
            finished ready fine great perfect else another other alternate alternative different
            anything nothing skip move menu agent operator""",
        "indifferent": "any care matter whatever anywhere whichever either mind anytime",
        "trouble": "sorry repeat again understand understanding catch rephrase pardon",
    },
    "de": {
        "yes": "ja jawohl jo genau richtig stimmt korrekt ok okay klar gerne gern",
        "no": "nein nee ne nö nicht falsch",
        "function": """der die das den dem des ein eine einen einem einer ich mich mir mein meine
            wir uns sie ihr ihre du es er ist bin sind war habe hab hat haben möchte möchten will
            wollen würde hätte kann können soll brauche suche sagte gesagt meine meinte fahren gehen
            von vom nach zu zum zur in im an am auf aus bei mit für um ab und oder aber also doch
            mal noch auch nur so was wie wo wann bitte äh ähm hm""",
        "steering": """danke dank vielen tschüss wiederhören wiedersehen hallo guten weiter zurück
            nächste nächster wiederholen nochmal stopp abbrechen hilfe fertig gut entschuldigung""",
        "indifferent": "egal beliebig irgendwo irgendein",
        "trouble": "entschuldigung leider wiederholen verstanden verstehe nochmal",
    },
    "es": {
        "yes": "sí si vale claro correcto exacto ok bueno",
        "no": "no incorrecto",
        "function": """el la los las un una unos unas yo me mi tu su se lo le es soy está estoy son
            hay he ha quiero quisiera gustaría necesito busco puedo puede voy ir dije dicho de del
            a al en con por para desde hasta y o pero que qué como cómo donde dónde cuando pues
            este esta eso favor eh""",
        "steering": """gracias muchas adiós hola siguiente continuar continúa atrás repetir repita
            parar cancelar ayuda listo perdón bien agente""",
        "indifferent": "cualquier cualquiera igual importa",
        "trouble": "perdón perdone siento disculpe repetir entendido entiendo",
    },
    "fr": {
        "yes": "oui ouais daccord exact exactement correct ok voilà",
        "no": "non pas faux",
        "function": """le la les un une des du de je jai me moi mon ma mes nous vous votre il elle
            on ce cest cette ça est suis sont ai a veux voudrais souhaite aimerais jaimerais cherche
            peux vais aller partir dit à au aux en dans sur pour par avec depuis vers et ou mais
            donc alors que qui quoi où quand ne sil plaît plait euh ben bah""",
        "steering": """merci beaucoup revoir bonjour allô suivant suivante continuer continue retour
            répéter répétez stop annuler aide terminé pardon bien conseiller""",
        "indifferent": "importe nimporte égal",
        "trouble": "désolé désolée pardon répéter compris comprends",
    },
    "it": {
        "yes": "sì si certo esatto giusto ok",
        "no": "no non sbagliato",
        "function": """il lo la i gli le un uno una io mi mio mia è sono ho ha voglio vorrei cerco
            posso devo vado andare detto di del della a al alla da dal in nel con per su e o ma che
            come dove quando allora favore ehm""",
        "steering": """grazie arrivederci ciao buongiorno pronto avanti prossimo continua indietro
            ripeti ripetere stop annulla aiuto bene scusi operatore""",
        "indifferent": "qualsiasi qualunque indifferente importa",
        "trouble": "scusi scusa dispiace ripetere capito",
    },
    "ja": {
        "yes": "はい ええ うん そう そうです",
        "no": "いいえ いえ いや ううん 違 ちがう ちがいます",
        "function": "私 僕 行 願 言",
        "steering": "次 戻 続 終 ありがとう ありがとうございます さようなら もしもし すみません",
        "indifferent": "どこでも なんでも いつでも",
        "trouble": "すみません 申 訳",
    },
    "nl": {
        "yes": "ja jazeker klopt precies juist ok oké",
        "no": "nee neen niet fout",
        "function": """de het een ik mij me mijn wij we u je is ben zijn heb heeft wil wilde zou kan
            moet zoek ga gaan zei van naar in op aan bij met voor om en of maar dat dit die wat hoe
            waar wanneer graag alstublieft eh""",
        "steering": """dank bedankt dag doei hallo volgende verder terug herhaal herhalen stop
            annuleren help klaar goed sorry medewerker""",
        "indifferent": "maakt willekeurig",
        "trouble": "sorry helaas herhalen begrepen verstaan",
    },
    "pl": {
        "yes": "tak dobrze zgadza dokładnie owszem jasne ok okej",
        "no": "nie źle",
        "function": """ja mi mnie mój moja moje my pan pani to ten ta jest jestem są mam ma chcę
            chciałbym chciałabym potrzebuję szukam mogę jadę jechać mówię powiedziałem powiedziałam
            się w we z ze do na od o po przy dla i a lub albo ale że czy co jak gdzie kiedy no
            proszę poproszę yyy eee""",
        "steering": """dziękuję dzięki widzenia dzień dobry halo dalej następny kontynuuj wstecz
            powtórz powtórzyć stop anuluj pomoc gotowe przepraszam konsultant""",
        "indifferent": "obojętnie dowolny dowolna jakikolwiek",
        "trouble": "przepraszam niestety powtórzyć powtórz rozumiem zrozumiałem zrozumiałam",
    },
    "pt": {
        "yes": "sim claro certo correto isso exato ok",
        "no": "não nao errado",
        "function": """o a os as um uma eu me meu minha é sou está estou tenho tem quero queria
            gostaria preciso procuro posso vou ir disse de do da em no na ao para por com e ou mas
            que como onde quando então favor""",
        "steering": """obrigado obrigada tchau adeus olá alô próximo seguinte continuar voltar
            repetir repita parar cancelar ajuda pronto desculpe bem atendente""",
        "indifferent": "qualquer tanto importa",
        "trouble": "desculpe desculpa repetir entendi percebi",
    },
    "sv": {
        "yes": "ja japp jo precis stämmer rätt ok okej visst",
        "no": "nej nä inte fel",
        "function": """en ett den det de jag mig min mitt vi du ni är var har vill skulle vilja kan
            ska behöver söker åka gå sa gäller från till i på av med för om och eller men att som
            vad hur när ju då eh öh""",
        "steering": """tack hej hejdå hallå nästa fortsätt tillbaka upprepa igen stopp avbryt hjälp
            klar bra förlåt""",
        "indifferent": "helst roll",
        "trouble": "förlåt ursäkta tyvärr upprepa igen förstod uppfattade",
    },
}

# For a language with no list: yes and no as many others say them.
ELSEWHERE = {
    "yes": "да так ano áno evet igen kyllä joo ναι نعم כן हाँ हां 네 예 是 对 da ya vâng ใช่",
    "no": "нет ні не ne hayır nem ei nei όχι لا לא नहीं 아니요 아니 不 nu tidak không ไม่",
}
